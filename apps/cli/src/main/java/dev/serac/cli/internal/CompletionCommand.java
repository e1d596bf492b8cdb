package dev.serac.cli.internal;

import picocli.CommandLine;

/** {@code serac completion}. */
@CommandLine.Command(
        description = "Print a script that makes Tab complete serac's commands and options.",
        footer = {
            "",
            "Examples:",
            "  serac completion bash > ~/.local/share/bash-completion/completions/serac",
            "  serac completion zsh > \"${fpath[1]}/_serac\""
        })
final class CompletionCommand implements Runnable {
    /** The shells that there is a script for. */
    enum Target {
        BASH,
        ZSH
    }

    @CommandLine.Parameters(paramLabel = "SHELL", description = "bash or zsh")
    Target target = Target.BASH;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final CommandLine root;

    CompletionCommand(CommandLine root) {
        this.root = root;
    }

    @Override
    public void run() {
        CompletionScript script = new CompletionScript(root.getCommandSpec());
        root.getOut()
                .append(target == Target.BASH ? script.bash() : script.zsh())
                .flush();
    }
}
