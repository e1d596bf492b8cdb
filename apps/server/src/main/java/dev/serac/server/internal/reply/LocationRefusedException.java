package dev.serac.server.internal.reply;

import dev.serac.error.ErrorCode;
import dev.serac.error.SeracException;

/** The server will not reach a location on a client's word. */
public final class LocationRefusedException extends SeracException {
    private static final long serialVersionUID = 1L;

    public LocationRefusedException(String location, String reason) {
        super(ErrorCode.ACCESS_DENIED, "The server may not use " + location + ": " + reason + ".", null);
    }
}
