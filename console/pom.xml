<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.2.1</version>
  </parent>

  <artifactId>muster-console</artifactId>
  <description>The web console</description>

  <properties>
    <web.target>${project.build.outputDirectory}/dev/muster/console/web</web.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-nacos</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/web</directory>
        <targetPath>${web.target}</targetPath>
        <excludes>
          <exclude>**/*.d.ts</exclude>
        </excludes>
      </resource>
    </resources>
    <plugins>
      <!-- Of each WebJar, only the files that the pages load. acceptance/console/package.json has the same versions. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <overWriteReleases>true</overWriteReleases>
              <artifactItems>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>preact</artifactId>
                  <version>10.26.4</version>
                  <includes>**/LICENSE,**/dist/preact.module.js,**/hooks/dist/hooks.module.js</includes>
                  <outputDirectory>${web.target}/lib/preact</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>uplot</artifactId>
                  <version>1.6.30</version>
                  <includes>**/LICENSE,**/uPlot.esm.js,**/uPlot.min.css</includes>
                  <outputDirectory>${web.target}/lib/uplot</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>js-yaml</artifactId>
                  <version>4.1.0</version>
                  <includes>**/LICENSE,**/dist/js-yaml.mjs</includes>
                  <outputDirectory>${web.target}/lib/js-yaml</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars.npm</groupId>
                  <artifactId>diff</artifactId>
                  <version>5.1.0</version>
                  <includes>**/LICENSE,**/lib/index.mjs</includes>
                  <outputDirectory>${web.target}/lib/diff</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
                <artifactItem>
                  <groupId>org.webjars</groupId>
                  <artifactId>ace</artifactId>
                  <version>1.23.4</version>
                  <includes>%regex[.*/ace/[^/]+/(LICENSE|css/(ace.css|main-23.png)|src-min-noconflict/(ace|ext-searchbox|mode-(html|json|properties|text|toml|xml|yaml)).js)]</includes>
                  <outputDirectory>${web.target}/lib/ace</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
