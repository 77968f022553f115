package dev.muster.sql;

import static dev.muster.config.Samples.md5;

/** Statements that leave the rows that Nacos would, for configs of the group G. */
final class Nacos {
    static final String MIRROR = "nacos_namespace_migrate";

    private static final String VARIANT = """
            id bigint AUTO_INCREMENT PRIMARY KEY, data_id varchar(255), group_id varchar(128), tenant_id varchar(128),
            app_name varchar(128), content longtext, md5 varchar(32), src_user text, src_ip varchar(50),
            gmt_create datetime DEFAULT CURRENT_TIMESTAMP, gmt_modified datetime DEFAULT CURRENT_TIMESTAMP,
            """;
    static final String BETA_TABLE = "CREATE TABLE config_info_beta (" + VARIANT
            + "beta_ips varchar(1024), encrypted_data_key text, UNIQUE (data_id, group_id, tenant_id)) COLLATE utf8mb4_bin";
    static final String TAG_TABLE = "CREATE TABLE config_info_tag (" + VARIANT
            + "tag_id varchar(128), UNIQUE (data_id, group_id, tenant_id, tag_id)) COLLATE utf8mb4_bin";

    private Nacos() {}

    /** Turns the tables of 2.5 into those of 2.0. */
    static String[] downgrade() {
        return new String[] {
            BETA_TABLE,
            TAG_TABLE,
            "DROP TABLE config_info_gray",
            "ALTER TABLE config_info DROP encrypted_data_key",
            "ALTER TABLE his_config_info DROP encrypted_data_key, DROP publish_type, DROP gray_name, DROP ext_info"
        };
    }

    static String row(String tenant, String dataId, String content, String user) {
        return "INSERT INTO config_info (tenant_id, group_id, data_id, content, md5, src_user) VALUES ('%s', 'G', '%s', '%s', '%s', '%s')"
                .formatted(tenant, dataId, content, md5(content), user);
    }

    static String history(String operation, String tenant, String dataId, String content) {
        return "INSERT INTO his_config_info (id, op_type, tenant_id, group_id, data_id, content, md5) VALUES (0, '%s', '%s', 'G', '%s', '%s', '%s')"
                .formatted(operation, tenant, dataId, content, md5(content));
    }

    static String update(String tenant, String content, String user) {
        return "UPDATE config_info SET content = '%s', md5 = '%s', src_user = '%s', gmt_modified = NOW() WHERE tenant_id = '%s'"
                .formatted(content, md5(content), user, tenant);
    }
}
