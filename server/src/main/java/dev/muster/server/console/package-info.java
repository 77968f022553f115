/** What the console needs beyond the admin API: above all, every node's report and recent traffic. */
@NullMarked
package dev.muster.server.console;

import org.jspecify.annotations.NullMarked;
