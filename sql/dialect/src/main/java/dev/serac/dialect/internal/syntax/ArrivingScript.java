package dev.serac.dialect.internal.syntax;

/** A script whose text comes bit by bit. It is given out in pieces of whole statements, whose errors count lines from its start. */
public final class ArrivingScript {
    private final StringBuilder waiting = new StringBuilder();
    private Script.LineAndColumn start = Script.LineAndColumn.FIRST;

    /** The start of the last token that was seen, which may yet grow. Looking on from there keeps a long statement from being read again and again. */
    private int seen;

    private int whole;

    /** The statements that this text completes. There may be none. */
    public Script add(String text) {
        waiting.append(text);
        if (text.indexOf(';') >= 0) {
            int from = seen;
            Script.eachUnfinished(waiting.substring(from), token -> {
                boolean last = token.is(";");
                seen = from + (last ? token.end() : token.start());
                whole = last ? seen : whole;
            });
        }
        return take(whole);
    }

    /** What is left when no more comes. */
    public Script end(String text) {
        waiting.append(text);
        return take(waiting.length());
    }

    private Script take(int length) {
        Script.LineAndColumn origin = start;
        Script piece = new Script(waiting.substring(0, length), true, () -> origin);
        start = piece.lineAndColumn(length);
        waiting.delete(0, length);
        seen -= length;
        whole = 0;
        return piece;
    }
}
