package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.Limits;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/**
 * Refuses a statement that would exhaust the stack or never finish. The parser limits each bracket's chain of operators, but chains add up
 * through brackets, aliases and views, and a part that is used twice doubles with each level.
 */
final class Complexity {
    /** The longest chain, within the deepest brackets. */
    private static final int DEEPEST = 1000 + Limits.EXPRESSION_DEPTH + 50;

    /** One operator may become several parts, one within another. */
    private static final int TALLEST = 8 * DEEPEST;

    private static final int MOST_PARTS = 1_000_000;

    private record Size(long parts, int height) {}

    /** Noted here, since each part is measured just once, when it is made. */
    final CallPositions calls = new CallPositions();

    private final IdentityHashMap<Typed, Size> sizes = new IdentityHashMap<>();
    private int depth;
    private int steps;

    /** Analyses one part of the statement. */
    <T> T step(Position at, Supplier<T> analysis) {
        if (depth >= DEEPEST) {
            throw tooDeep(at);
        } else if (++steps > Limits.STATEMENT_CHARACTERS) {
            throw at.error(
                    ErrorCode.PARSE_SYNTAX_ERROR, "The statement has too many parts when its views are written out.");
        }
        depth++;
        try {
            return DeepStack.step(analysis);
        } finally {
            depth--;
        }
    }

    /** Call it within a step. */
    void check(Typed value, Position at) {
        Size size = size(value, at);
        if (size.parts > MOST_PARTS) {
            throw at.error(
                    ErrorCode.PARSE_SYNTAX_ERROR,
                    "This expression has more than " + MOST_PARTS
                            + " parts when it is written out. Split it with a subquery.");
        } else if (size.height > TALLEST) {
            throw tooDeep(at);
        } else if (size.height > DeepStack.SHALLOW) {
            DeepStack.require();
        }
    }

    private Size size(Typed value, Position at) {
        Size size = sizes.get(value);
        if (size != null) {
            return size;
        }
        if (value instanceof Typed.JavaCall call) {
            calls.note(call.function(), at);
        }
        size = new Size(1, 1);
        for (Typed child : value.children()) {
            Size part = size(child, at);
            size = new Size(Math.min(size.parts + part.parts, MOST_PARTS + 1), Math.max(size.height, part.height + 1));
        }
        if (size.parts > 1) {
            sizes.put(value, size);
        }
        return size;
    }

    private static InvalidInputException tooDeep(Position at) {
        return at.error(ErrorCode.PARSE_SYNTAX_ERROR, "More than 1000 operators are applied one upon another.");
    }
}
