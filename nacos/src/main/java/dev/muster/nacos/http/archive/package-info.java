/** The HTTP routes that export, import, clone and delete many configs at once. */
@NullMarked
package dev.muster.nacos.http.archive;

import org.jspecify.annotations.NullMarked;
