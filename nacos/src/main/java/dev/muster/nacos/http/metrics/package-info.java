/** The HTTP route that Prometheus scrapes. */
@NullMarked
package dev.muster.nacos.http.metrics;

import org.jspecify.annotations.NullMarked;
