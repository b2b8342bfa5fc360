metadata: {title: Power}
connectors:
  BT1: &cell {type: Protected 18650 in a holder, pins: ["+", "-"]}
  BT2: *cell
  F1: &fuse {type: PTC 0.9 A, pins: [1, 2], notes: At the holder}
  F2: *fuse
  SW1: {type: Power switch, pins: [1, 2]}
  D1: {type: 1N5822, pins: [K, A], notes: The band is K}
  X2:
    type: 1.25 mm plug
    pins: ["+", "-"]
    notes: |
      To the socket under the Heltec.
      Meter it: colours often lie.
cables:
  RED: {wirecount: 1, colors: [RD], gauge: 22 AWG}
  BLACK: {wirecount: 1, colors: [BK], gauge: 22 AWG}
  LEAD: {wirecount: 2, colors: [RD, BK]}
connections:
  - [BT1: "+", --, F1: 1]
  - [BT2: "+", --, F2: 1]
  - [F1: 2, RED.: 1, SW1: 1]
  - [F2: 2, RED.: 1, SW1: 1]
  - [SW1: 2, RED.: 1, D1: K]
  - [BT1: "-", BLACK.: 1, D1: A]
  - [BT2: "-", BLACK.: 1, D1: A]
  - [D1: [K, A], LEAD: [1, 2], X2: ["+", "-"]]
