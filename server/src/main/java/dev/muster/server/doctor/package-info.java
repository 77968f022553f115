/** Works out what is wrong with a cluster from its nodes' reports, for the command line and the console. */
@NullMarked
package dev.muster.server.doctor;

import org.jspecify.annotations.NullMarked;
