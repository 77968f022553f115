package dev.muster.nacos.http.archive;

import com.google.protobuf.ByteString;

/**
 * What came of a request that writes many configs.
 *
 * @param json for the caller
 * @param changed whether anything was written
 * @param summary for the audit trail
 */
record Outcome(ByteString json, boolean changed, String summary) {}
