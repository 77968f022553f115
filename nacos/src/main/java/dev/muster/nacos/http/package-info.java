/** The HTTP routes of Nacos, in versions 1 to 3, and the UDP push of 1.x clients. */
@NullMarked
package dev.muster.nacos.http;

import org.jspecify.annotations.NullMarked;
