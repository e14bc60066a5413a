// Tells Foundry's published types which settings the module registers.

interface SettingConfig {
  "charmtray.address": string;
  "charmtray.token": string;
}
