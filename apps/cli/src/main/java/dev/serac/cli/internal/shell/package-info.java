@NullMarked
package dev.serac.cli.internal.shell;

import org.jspecify.annotations.NullMarked;
