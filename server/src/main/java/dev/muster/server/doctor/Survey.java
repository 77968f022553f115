package dev.muster.server.doctor;

import dev.muster.server.admin.NodeReport;
import java.util.Map;

/**
 * What a set of nodes answered at one time.
 *
 * @param reports by the address that was asked, one for each node
 * @param silent why each of the other addresses gave none
 */
public record Survey(Map<String, NodeReport> reports, Map<String, String> silent) {}
