/** Tells clients which configs or services match a pattern, as they come and go. */
@NullMarked
package dev.muster.nacos.grpc.fuzzy;

import org.jspecify.annotations.NullMarked;
