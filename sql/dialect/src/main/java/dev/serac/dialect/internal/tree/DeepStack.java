package dev.serac.dialect.internal.tree;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Gives deep trees the stack that they need, which is more than a thread has by default. Work starts on the caller's thread. If it gets deep,
 * it is given up, and its outermost step is done again on a thread with a large stack.
 */
public final class DeepStack {
    /** So many steps fit on any thread. */
    public static final int SHALLOW = 64;

    private static final long LARGE_STACK_BYTES = 64L << 20;
    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private static final class LargeThread extends Thread {
        LargeThread(Runnable work) {
            super(null, work, "serac-deep-statement", LARGE_STACK_BYTES);
            setDaemon(true);
        }
    }

    /** An error, so that nothing on its way takes it for a failure. */
    private static final class TooDeep extends Error {
        private static final long serialVersionUID = 1;
    }

    private DeepStack() {}

    /** One step of a recursion. The outermost must be one that can start again. */
    public static <T> T step(Supplier<T> work) {
        int[] depth = DEPTH.get();
        try {
            if (++depth[0] > SHALLOW) {
                require();
            }
            return work.get();
        } catch (TooDeep deep) {
            if (depth[0] > 1) {
                throw deep;
            }
            return onLargeStack(() -> step(work));
        } finally {
            depth[0]--;
        }
    }

    /** Within a step, makes sure of the large stack. */
    public static void require() {
        if (!isLarge()) {
            throw new TooDeep();
        }
    }

    public static boolean isLarge() {
        return Thread.currentThread() instanceof LargeThread;
    }

    private static <T> T onLargeStack(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> new LargeThread(task).start())
                    .join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw wrapped;
        }
    }
}
