/** Reads settings from flags, the environment and {@code application.properties}, and checks them. */
@NullMarked
package dev.muster.server.settings;

import org.jspecify.annotations.NullMarked;
