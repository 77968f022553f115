/** What the console's cluster page shows: every node's report and recent traffic, and the doctor's findings. */
@NullMarked
package dev.muster.server.console;

import org.jspecify.annotations.NullMarked;
