package dev.serac.server.internal.access;

/** A level on a resource and on all that lies in it. */
public record Grant(Level level, Resource resource) {}
