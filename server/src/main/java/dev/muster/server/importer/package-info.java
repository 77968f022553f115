/** Copies the durable data of a running Nacos. */
@NullMarked
package dev.muster.server.importer;

import org.jspecify.annotations.NullMarked;
