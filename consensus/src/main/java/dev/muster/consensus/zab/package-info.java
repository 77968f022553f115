/** ZAB. {@link dev.muster.consensus.zab.ZabEngine} connects the protocol, which is {@code ZabNode}, to threads, files and the network. */
@NullMarked
package dev.muster.consensus.zab;

import org.jspecify.annotations.NullMarked;
