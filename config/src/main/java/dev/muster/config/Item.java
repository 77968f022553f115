package dev.muster.config;

/** One piece of a store's whole content, on its way from {@link ConfigStore#dump} to {@link ConfigStore#load}. */
public sealed interface Item permits Namespace, Capacity, Dossier {}
