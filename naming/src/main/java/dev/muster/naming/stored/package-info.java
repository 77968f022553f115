/** Persistent instances and service settings, which live on the replicated log, and their health checks. */
@NullMarked
package dev.muster.naming.stored;

import org.jspecify.annotations.NullMarked;
