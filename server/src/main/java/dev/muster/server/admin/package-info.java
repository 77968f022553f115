/** Muster's own HTTP routes, through which the command-line tools inspect and manage a node. */
@NullMarked
package dev.muster.server.admin;

import org.jspecify.annotations.NullMarked;
