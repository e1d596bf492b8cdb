package dev.serac.cli.internal;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion scripts from the commands' own model. Picocli's would give zsh only Bash's, and change that shell's options. */
record CompletionScript(CommandSpec root) {
    String bash() {
        return """
            _serac() {
                local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD-1]} command=serac word choices=
                for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                    case "$command $word" in %s) command="$command $word" ;; esac
                done
                case "$command $prev" in
            %s    esac
                # Where nothing is offered, Bash completes the names of files.
                COMPREPLY=($(compgen -W "$choices" -- "$cur"))
            }
            complete -o default -F _serac serac
            """.formatted(
                        all(root)
                                .skip(1)
                                .map(command -> quoted(command.qualifiedName()))
                                .collect(joining(" | ")),
                        Stream.concat(
                                        all(root).flatMap(CompletionScript::bashValues),
                                        deepestFirst().map(CompletionScript::bashWords))
                                .collect(joining("\n        ", "        ", "\n")));
    }

    String zsh() {
        return "#compdef serac\n\n"
                + all(root).map(CompletionScript::zshFunction).collect(joining("\n")) + """

            if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _serac "$@"; else compdef _serac serac; fi
            """;
    }

    private Stream<CommandSpec> deepestFirst() {
        return all(root)
                .sorted(Comparator.comparingInt(
                        command -> -command.qualifiedName().length()));
    }

    private static Stream<String> bashValues(CommandSpec command) {
        return options(command)
                .filter(CompletionScript::takesValue)
                .map(option -> Stream.of(option.names())
                                .map(name -> quoted(command.qualifiedName() + " " + name))
                                .collect(joining(" | "))
                        + ") choices=" + quoted(choices(option)) + " ;;");
    }

    private static String bashWords(CommandSpec command) {
        String words = Stream.concat(
                        command.subcommands().keySet().stream(),
                        command.positionalParameters().stream().map(CompletionScript::choices))
                .collect(joining(" "));
        return quoted(command.qualifiedName() + " ") + "*) case $cur in -*) choices="
                + quoted(options(command)
                        .flatMap(option -> Stream.of(option.names()))
                        .collect(joining(" ")))
                + " ;; *) choices=" + quoted(words.strip()) + " ;; esac ;;";
    }

    private static String zshFunction(CommandSpec command) {
        String name = "_" + command.qualifiedName("_");
        List<String> specs = new ArrayList<>();
        options(command)
                .forEach(option -> Stream.of(option.names())
                        .map(each -> (option.isMultiValue() ? "*" : "") + each + "[" + summary(option.description())
                                + "]" + (takesValue(option) ? zshValue(option) : ""))
                        .forEach(specs::add));
        command.positionalParameters()
                .forEach(parameter -> specs.add((parameter.isMultiValue() ? "*" : "") + zshValue(parameter)));
        String rest = "";
        if (!command.subcommands().isEmpty()) {
            specs.addAll(List.of("1:command:->command", "*::argument:->argument"));
            rest = "    case $state in\n    command)\n        local -a subcommands=("
                    + command.subcommands().entrySet().stream()
                            .map(sub -> "\n            "
                                    + quoted(sub.getKey() + ":"
                                            + summary(sub.getValue()
                                                    .getCommandSpec()
                                                    .usageMessage()
                                                    .description())))
                            .collect(joining())
                    + ")\n        _describe command subcommands ;;\n    argument) (( $+functions[" + name
                    + "_$words[1]] )) && " + name + "_$words[1] ;;\n    esac\n";
        }
        return name + "() {\n    local context state state_descr line\n    local -A opt_args\n    _arguments"
                + specs.stream().map(spec -> " \\\n        " + quoted(spec)).collect(joining()) + "\n" + rest + "}\n";
    }

    private static String zshValue(ArgSpec argument) {
        String label = argument.paramLabel();
        String action = !choices(argument).isEmpty()
                ? "(" + choices(argument) + ")"
                : label.equals("DIR")
                        ? "_files -/"
                        : label.contains("FILE") || argument.type().equals(Path.class) ? "_files" : " ";
        return ":" + label.replace(":", "\\:") + ":" + action;
    }

    private static String choices(ArgSpec argument) {
        Iterable<String> candidates = argument.completionCandidates();
        return candidates == null ? "" : String.join(" ", candidates).toLowerCase(Locale.ROOT);
    }

    private static String summary(String[] description) {
        return String.join(" ", description).split("\\.( |$)", 2)[0].replaceAll("[\\[\\]\\\\]", "\\\\$0");
    }

    private static boolean takesValue(OptionSpec option) {
        return option.arity().min() > 0;
    }

    private static Stream<OptionSpec> options(CommandSpec command) {
        return command.options().stream().filter(option -> !option.hidden());
    }

    private static Stream<CommandSpec> all(CommandSpec command) {
        return Stream.concat(
                Stream.of(command), command.subcommands().values().stream().flatMap(sub -> all(sub.getCommandSpec())));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
