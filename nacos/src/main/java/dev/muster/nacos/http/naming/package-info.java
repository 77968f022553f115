/** The HTTP routes of services and instances, and UDP push. */
@NullMarked
package dev.muster.nacos.http.naming;

import org.jspecify.annotations.NullMarked;
