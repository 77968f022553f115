<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.2.1</version>
  </parent>

  <artifactId>muster-fuzz</artifactId>
  <description>Fuzz targets for the parsers that Muster wrote itself</description>

  <dependencies>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx256m -XX:MaxDirectMemorySize=64m -XX:+UseSerialGC -XX:+EnableDynamicAgentLoading -Dvertx.disableDnsResolver=true</argLine>
          <systemPropertyVariables>
            <!-- A replay needs no instrumentation. -->
            <jazzer.hooks>false</jazzer.hooks>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>fuzz</id>
      <activation>
        <property>
          <name>fuzz</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- Jazzer fuzzes one target in a process. -->
              <reuseForks>false</reuseForks>
              <environmentVariables>
                <JAZZER_FUZZ>1</JAZZER_FUZZ>
              </environmentVariables>
              <systemPropertyVariables>
                <jazzer.hooks>true</jazzer.hooks>
                <jazzer.instrument>dev.muster.**</jazzer.instrument>
                <!-- It allocates for each character that a regex looks at, which would count against the parser. -->
                <jazzer.disabled_hooks>com.code_intelligence.jazzer.sanitizers.RegexRoadblocks</jazzer.disabled_hooks>
                <jazzer.max_duration>${fuzz}</jazzer.max_duration>
                <!-- libFuzzer's command line. @DictionaryFile would write a file for every seed of a replay too. -->
                <jazzer.internal.arg.0>fuzz</jazzer.internal.arg.0>
                <jazzer.internal.arg.1>-dict=src/test/resources/text.dict</jazzer.internal.arg.1>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
