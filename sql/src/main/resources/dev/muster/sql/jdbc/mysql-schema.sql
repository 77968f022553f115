-- The tables of Nacos 2.5 and 3, in utf8mb4 with a binary collation. Muster runs this by itself on an empty database;
-- run it yourself if Muster's user may not create tables. Running it again changes nothing.

-- Muster's own: the nodes that use this database. Nacos ignores it.
CREATE TABLE IF NOT EXISTS muster_claim (
  run varchar(32) NOT NULL PRIMARY KEY,
  node varchar(32) NOT NULL,
  cluster varchar(32) NOT NULL,
  address varchar(300) NOT NULL,
  members text NOT NULL,
  seen bigint NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS users (
  username varchar(50) NOT NULL PRIMARY KEY,
  password varchar(500) NOT NULL,
  enabled boolean NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS roles (
  username varchar(50) NOT NULL,
  role varchar(50) NOT NULL,
  UNIQUE KEY idx_user_role (username, role)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS permissions (
  role varchar(50) NOT NULL,
  resource varchar(512) NOT NULL,
  action varchar(8) NOT NULL,
  UNIQUE KEY uk_role_permission (role, resource, action)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tenant_info (
  id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  kp varchar(128) NOT NULL,
  tenant_id varchar(128) DEFAULT '',
  tenant_name varchar(128) DEFAULT '',
  tenant_desc varchar(256),
  create_source varchar(32),
  gmt_create bigint NOT NULL,
  gmt_modified bigint NOT NULL,
  UNIQUE KEY uk_tenant_info_kptenantid (kp, tenant_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS tenant_capacity (
  id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  tenant_id varchar(128) NOT NULL DEFAULT '',
  quota int NOT NULL DEFAULT 0,
  `usage` int NOT NULL DEFAULT 0,
  max_size int NOT NULL DEFAULT 0,
  max_aggr_count int NOT NULL DEFAULT 0,
  max_aggr_size int NOT NULL DEFAULT 0,
  max_history_count int NOT NULL DEFAULT 0,
  gmt_create datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  gmt_modified datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  UNIQUE KEY uk_tenant_id (tenant_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS group_capacity (
  id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  group_id varchar(128) NOT NULL DEFAULT '',
  quota int NOT NULL DEFAULT 0,
  `usage` int NOT NULL DEFAULT 0,
  max_size int NOT NULL DEFAULT 0,
  max_aggr_count int NOT NULL DEFAULT 0,
  max_aggr_size int NOT NULL DEFAULT 0,
  max_history_count int NOT NULL DEFAULT 0,
  gmt_create datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  gmt_modified datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  UNIQUE KEY uk_group_id (group_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS his_config_info (
  nid bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  id bigint NOT NULL,
  data_id varchar(256) NOT NULL,
  group_id varchar(128) NOT NULL,
  tenant_id varchar(128) DEFAULT '',
  content longtext NOT NULL,
  md5 varchar(32),
  app_name varchar(128),
  encrypted_data_key varchar(1024) NOT NULL DEFAULT '',
  src_user text,
  src_ip varchar(100),
  gmt_create datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  gmt_modified datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  op_type char(10),
  publish_type varchar(50) DEFAULT 'formal',
  gray_name varchar(128),
  ext_info longtext,
  KEY idx_did (data_id, group_id),
  KEY idx_gmt_modified (gmt_modified)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS config_tags_relation (
  nid bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  id bigint NOT NULL,
  data_id varchar(256) NOT NULL,
  group_id varchar(128) NOT NULL,
  tenant_id varchar(128) DEFAULT '',
  tag_name varchar(128) NOT NULL,
  tag_type varchar(64),
  UNIQUE KEY uk_configtagrelation_configidtag (id, tag_name, tag_type)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS config_info_gray (
  id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  data_id varchar(256) NOT NULL,
  group_id varchar(128) NOT NULL,
  tenant_id varchar(128) DEFAULT '',
  gray_name varchar(128) NOT NULL,
  gray_rule text NOT NULL,
  content longtext NOT NULL,
  md5 varchar(32),
  app_name varchar(128),
  encrypted_data_key varchar(1024) NOT NULL DEFAULT '',
  src_user text,
  src_ip varchar(100),
  gmt_create datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  gmt_modified datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  UNIQUE KEY uk_configinfogray_datagrouptenantgray (data_id, group_id, tenant_id, gray_name)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Last, because Muster takes this table to mean that the schema is complete.
CREATE TABLE IF NOT EXISTS config_info (
  id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  data_id varchar(256) NOT NULL,
  group_id varchar(128) NOT NULL,
  tenant_id varchar(128) DEFAULT '' COMMENT 'The default namespace is public',
  content longtext NOT NULL,
  md5 varchar(32),
  app_name varchar(128),
  encrypted_data_key varchar(1024) NOT NULL DEFAULT '',
  src_user text,
  src_ip varchar(100),
  gmt_create datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  gmt_modified datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  type varchar(64),
  c_desc text,
  c_use text,
  effect text,
  c_schema longtext,
  UNIQUE KEY uk_configinfo_datagrouptenant (data_id, group_id, tenant_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
