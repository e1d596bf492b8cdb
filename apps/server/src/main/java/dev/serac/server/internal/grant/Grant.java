package dev.serac.server.internal.grant;

/** A level on a resource and on all that lies in it. */
public record Grant(Level level, Resource resource) {}
