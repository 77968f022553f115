/** What each part of a node reports to Prometheus. */
@NullMarked
package dev.muster.server.metrics;

import org.jspecify.annotations.NullMarked;
