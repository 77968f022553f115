package dev.muster.access.login;

import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * How tokens are made.
 *
 * @param key absent unless the operator has set one
 * @param acceptsNacos whether a token that a Nacos signed with that key counts, though a new password cannot revoke it
 */
public record TokenOptions(@Nullable SecretKey key, int lifetimeSeconds, boolean acceptsNacos) {}
