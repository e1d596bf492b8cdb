package dev.serac.cli.internal;

import picocli.CommandLine;

/** Whether CSV and TSV output marks the text that a spreadsheet would run. */
final class FormulaOptions {
    @CommandLine.Option(
            names = "--verbatim",
            description = "In csv and tsv, write text exactly, even if a spreadsheet would run it.")
    boolean verbatim;

    @CommandLine.Option(
            names = "--escape-formulas",
            description = "In csv and tsv, put ' before such text. This is the default, and it wins over --verbatim.")
    boolean escape;

    boolean marks() {
        return escape || !verbatim;
    }
}
