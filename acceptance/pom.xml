<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.2.1</version>
  </parent>

  <artifactId>muster-acceptance</artifactId>
  <packaging>pom</packaging>
  <description>Black-box tests of the packaged server. Clients whose classes clash have a module each.</description>

  <modules>
    <module>harness</module>
    <module>raw</module>
    <module>history</module>
    <module>sdk-scenarios</module>
    <module>sdk-1.4</module>
    <module>sdk-2.5</module>
    <module>sdk-3.2</module>
    <module>spring-cloud</module>
    <module>dubbo</module>
    <module>npm</module>
    <module>cluster</module>
    <module>database</module>
    <module>console</module>
    <module>etcd</module>
    <module>zookeeper</module>
    <module>chaos</module>
  </modules>

  <properties>
    <muster.tarball>${project.basedir}/../../server/target/muster-${project.version}.tar.gz</muster.tarball>
    <!-- A module that uses the harness's Cluster sets Failsafe's property "jvm" to this. -->
    <own-network.jvm>${project.basedir}/../harness/own-network/bin/java</own-network.jvm>
    <!-- Most tests mostly wait, so far more classes run at once than there are cores. -->
    <classes-at-once>24</classes-at-once>
    <spring-boot.version>3.5.16</spring-boot.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- The harness and the clients each bring parts of Jackson, which must be of one version. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.18.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Tests are compiled after "package", so that a plain build neither fetches the clients nor waits for them. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <phase>pre-integration-test</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The Nacos SDK keeps its logs and snapshots under user.home. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Duser.home=${project.build.directory}/home"</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <environmentVariables>
            <MUSTER_TEST_JAVA>${java.home}/bin/java</MUSTER_TEST_JAVA>
            <!-- Java encodes a child's arguments, and tools word their messages, by the locale. -->
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
          <includeJUnit5Engines>junit-jupiter</includeJUnit5Engines>
          <systemPropertyVariables>
            <muster.tarball>${muster.tarball}</muster.tarball>
            <org.slf4j.simpleLogger.logFile>${project.build.directory}/client.log</org.slf4j.simpleLogger.logFile>
            <com.alibaba.nacos.client.local.ip>127.0.0.1</com.alibaba.nacos.client.local.ip>
            <com.alibaba.nacos.client.naming.local.ip>127.0.0.1</com.alibaba.nacos.client.naming.local.ip>
          </systemPropertyVariables>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled = true
              junit.jupiter.execution.parallel.mode.default = same_thread
              junit.jupiter.execution.parallel.mode.classes.default = concurrent
              junit.jupiter.execution.parallel.config.strategy = fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism = ${classes-at-once}
              junit.jupiter.execution.parallel.config.fixed.max-pool-size = ${classes-at-once}
              junit.jupiter.execution.timeout.default = 5 m
            </configurationParameters>
          </properties>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
