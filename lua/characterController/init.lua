--- A 3D character controller. Each field but `version` is also a module of its own.
return {
  version = require("characterController.internal.base.release"),
  World = require("characterController.world"),
  Shape = require("characterController.shape"),
  Input = require("characterController.input"),
  Velocity = require("characterController.movement.velocity"),
  Simulation = require("characterController.simulation"),
  Crowd = require("characterController.crowd"),
  Ground = require("characterController.movement.ground"),
  Walls = require("characterController.movement.walls"),
  Ceiling = require("characterController.movement.ceiling"),
  Camera = require("characterController.camera"),
  Debug = require("characterController.debug"),
  Sheet = require("characterController.sheet"),
  Recording = require("characterController.recording"),
  Tuning = require("characterController.tuning"),
  pairs = require("characterController.internal.base.pairs"),
}
