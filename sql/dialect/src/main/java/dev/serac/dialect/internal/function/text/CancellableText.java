package dev.serac.dialect.internal.function.text;

/** Text that runs a check now and then while it is read. Nothing else can stop one of Java's matchers, which may backtrack for years. */
final class CancellableText implements CharSequence {
    private static final int READS_BETWEEN_CHECKS = 1 << 16;

    private final String text;
    private final Runnable check;
    private int reads;

    CancellableText(String text, Runnable check) {
        this.text = text;
        this.check = check;
    }

    @Override
    public char charAt(int index) {
        if (++reads == READS_BETWEEN_CHECKS) {
            reads = 0;
            check.run();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
