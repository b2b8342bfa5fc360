metadata: {title: Clock and buzzer}
connectors:
  U1:
    type: Heltec V3
    pins: [J3-8, J3-7, J3-3, J3-11, J3-1]
    pinlabels: [GPIO41, GPIO42, 3V3, GPIO38, GND]
  C1: {type: 220u, pins: ["+", "-"], notes: Close to the Heltec}
  R14: {type: 10k, pins: [1, 2]}
  R15: {type: 100k, pins: [1, 2]}
  R16: {type: 1k, pins: [1, 2]}
  R17: {type: 10k, pins: [1, 2]}
  R18: {type: 10k, pins: [1, 2]}
  Q3: {type: BC337, pins: [C, B, E]}
  BZ1: {type: piezo, pins: [1, 2]}
  X4: {type: DS3231, pins: [SDA, SCL, VCC, GND], notes: Remove its charging resistor.}
cables:
  CABLE: {wirecount: 4, colors: [BU, WH, RD, BK], length: 0.15}
connections:
  - [U1: J3-8, --, R17: 1]
  - [U1: J3-7, --, R18: 1]
  - [U1: J3-3, --, R17: 2]
  - [U1: J3-3, --, R18: 2]
  - [U1: [J3-3, J3-1], --, C1: ["+", "-"]]
  - [R17: 1, CABLE: 1, X4: SDA]
  - [R18: 1, CABLE: 2, X4: SCL]
  - [C1: ["+", "-"], CABLE: [3, 4], X4: [VCC, GND]]
  - [U1: J3-3, --, R16: 1]
  - [R16: [1, 2], --, BZ1: [1, 2]]
  - [U1: J3-11, --, R14: 1]
  - [U1: J3-11, --, R15: 1]
  - [U1: J3-1, --, R15: 2]
  - [R14: 2, --, Q3: B]
  - [R15: 2, --, Q3: E]
  - [R16: 2, --, Q3: C]
