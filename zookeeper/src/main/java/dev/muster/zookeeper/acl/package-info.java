/** Who a client is, and what a znode's ACL lets it do. */
@NullMarked
package dev.muster.zookeeper.acl;

import org.jspecify.annotations.NullMarked;
