/** The HTTP routes about the server, its cluster and its connections. */
@NullMarked
package dev.muster.nacos.http.core;

import org.jspecify.annotations.NullMarked;
