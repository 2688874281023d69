-- Save this file while the game runs. docs/tuning.md has every key.
return {
  facing = "move",
  walkSpeed = 5,
  jumpHeight = 1.4,
  jumpCutMultiplier = 0.5,
  airControlFactor = 0.6,
  airJumps = 1,
  dash = {},
  mantle = {},
}
