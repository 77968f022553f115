/** Certificates and keys from PEM files, for the client ports, the peer port and the command line. */
@NullMarked
package dev.muster.cluster.tls;

import org.jspecify.annotations.NullMarked;
