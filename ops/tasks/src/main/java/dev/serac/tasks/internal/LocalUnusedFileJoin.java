package dev.serac.tasks.internal;

import dev.serac.core.internal.storage.HashedTextSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The join on this machine. Of the kept files it sorts only those that may share a key with a candidate. */
public final class LocalUnusedFileJoin implements UnusedFileJoin {
    private static final int SOURCES_IN_A_ROUND = 16;

    private final LocalTaskRunner runner;
    private final Progress progress;
    private final HashedTextSet candidateKeys = new HashedTextSet();
    private final FileReferenceSort mentions;

    private LocalUnusedFileJoin(LocalTaskRunner runner, Progress progress) {
        this.runner = runner;
        this.progress = progress;
        this.mentions = new FileReferenceSort(runner.engine().settings().tempFolder());
    }

    public static UnusedFileJoin of(LocalTaskRunner runner, Stream<? extends Source> candidates, Progress progress) {
        LocalUnusedFileJoin unusedFileJoin = new LocalUnusedFileJoin(runner, progress);
        try {
            Batches.stream(candidates, SOURCES_IN_A_ROUND).forEach(unusedFileJoin::read);
            return unusedFileJoin;
        } catch (RuntimeException e) {
            unusedFileJoin.close();
            throw e;
        }
    }

    @Override
    public void keep(List<? extends Source> kept) {
        read(kept);
    }

    @Override
    public <R> void judge(Judge<R> judge, int mostAtOnce, Consumer<R> verdicts) {
        progress.checkNotCancelled();
        verdicts.accept(judge.judge(runner.engine(), progress, mentions));
    }

    @Override
    public void close() {
        mentions.close();
    }

    private void read(List<? extends Source> sources) {
        runner.run(
                sources.stream()
                        .<Task<Source>>map(source -> (engine, watcher) -> {
                            source.emit(engine, watcher, this::add);
                            return source;
                        })
                        .toList(),
                Integer.MAX_VALUE,
                progress,
                source -> {});
    }

    private synchronized void add(FileReference mention) {
        if (!mention.isKept()) {
            candidateKeys.add(mention.key());
        }
        if (candidateKeys.contains(mention.key())) {
            mentions.add(mention);
        }
    }
}
