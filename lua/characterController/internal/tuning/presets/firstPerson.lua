-- A grounded first-person game: a body with some weight, a modest jump and little say in the air.
return {
  walkSpeed = 4.5,
  runMultiplier = 1.6,
  groundModel = "friction",
  acceleration = 50,
  friction = 10,
  airModel = "momentum",
  airControlFactor = 0.15,
  jumpHeight = 0.9,
  flatBase = true,
  mantle = {},
  swim = {},
  climb = {},
}
