package dev.blockferry.app;

import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

@SpringBootApplication(scanBasePackages = "dev.blockferry", proxyBeanMethods = false)
@AutoConfigurationPackage(basePackages = "dev.blockferry.catalog")
@ConfigurationPropertiesScan("dev.blockferry")
class Application {}
