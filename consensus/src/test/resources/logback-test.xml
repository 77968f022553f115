<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="com.alipay.sofa.jraft" level="${jraft.log:-OFF}"/>
  <root level="${muster.log:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
