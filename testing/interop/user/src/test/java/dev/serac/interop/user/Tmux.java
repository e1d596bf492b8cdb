package dev.serac.interop.user;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real terminal, with a tmux server of its own. */
final class Tmux implements AutoCloseable {
    private final Path folder;

    /** Starts an interactive shell whose prompt is {@code $}. */
    Tmux(Path folder, int columns, String shell) {
        this.folder = folder;
        tmux("new-session", "-d", "-x", String.valueOf(columns), "-y", "50", "PS1='$ ' exec " + shell);
        tmux("pipe-pane", "cat >'" + folder.resolve("raw") + "'");
        await("$");
    }

    Tmux type(String text) {
        // tmux would take a last semicolon for the end of its own command.
        tmux("send-keys", "-l", "--", text.replaceFirst(";$", "\\\\;"));
        return this;
    }

    Tmux press(String key) {
        tmux("send-keys", key);
        return this;
    }

    Tmux enter(String line) {
        return type(line).press("Enter");
    }

    void resize(int columns) {
        tmux("resize-window", "-x", String.valueOf(columns));
    }

    /** Waits until the screen ends with some text. */
    String await(String ending) {
        return awaitPattern(Pattern.quote(ending) + "\\z");
    }

    String awaitPattern(String pattern) {
        String[] screen = {""};
        try {
            Command.await(pattern, () -> {
                screen[0] = tmux("capture-pane", "-p").stripTrailing();
                return Pattern.compile(pattern).matcher(screen[0]).find();
            });
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + " in:\n" + screen[0], e);
        }
        return screen[0];
    }

    String withColours() {
        return tmux("capture-pane", "-p", "-e");
    }

    /** Every byte that reached the terminal. */
    String raw() {
        return Command.text(folder.resolve("raw"));
    }

    /** What runs in the terminal must end with it. A process that nobody has reaped yet has no command. */
    @Override
    public void close() {
        List<ProcessHandle> running = ProcessHandle.of(
                        Long.parseLong(tmux("display-message", "-p", "#{pid}").strip()))
                .orElseThrow()
                .descendants()
                .toList();
        tmux("kill-server");
        Command.await(
                running + " to end",
                () -> running.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
    }

    private String tmux(String... words) {
        return Product.command(
                        folder,
                        Stream.concat(
                                        Stream.of(
                                                "tmux",
                                                "-u",
                                                "-f",
                                                "/dev/null",
                                                "-S",
                                                folder.resolve("tmux").toString()),
                                        Stream.of(words))
                                .toArray(String[]::new))
                .env("LC_ALL", "C.UTF-8")
                .env("SHELL", "/bin/bash")
                .output();
    }
}
