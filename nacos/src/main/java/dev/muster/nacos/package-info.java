/** The ports on which Nacos clients are served. This module only translates; the operations live in naming and config. */
@NullMarked
package dev.muster.nacos;

import org.jspecify.annotations.NullMarked;
