/** The HTTP routes of configs, their history and namespaces. */
@NullMarked
package dev.muster.nacos.http.config;

import org.jspecify.annotations.NullMarked;
