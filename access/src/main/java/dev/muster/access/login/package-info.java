/** Passwords, tokens and the first administrator. */
@NullMarked
package dev.muster.access.login;

import org.jspecify.annotations.NullMarked;
