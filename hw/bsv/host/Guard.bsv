// Which bytes of an access the bus may reach. Nothing else in the core decides that.
package Guard;

export Window(..), windowOf, Situation(..), allowedBytes;

import Vector :: *;

import Basics :: *;
import Bus :: *;
import Isa :: *;
import RegisterMap :: *;
import Service :: *;
import Steering :: *;

// What a host call opens. It is worked out as the call is made, which keeps the decoder and these
// sums off the path from a request to the SRAMs.
typedef struct {
   Space space;
   ByteAddress first;
   UInt#(16) beyond;
   Bool delivers;
   Bool hasHeader;
   Count roomAfterHeader;
} Window deriving (Bits, FShow);

function Window windowOf(PendingCall call) =
   Window {
      space: call.space,
      first: call.address,
      beyond: extend(call.address) + extend(call.count),
      delivers: isDelivery(orderOf(call).errand),
      hasHeader: isMeasured(orderOf(call).errand),
      roomAfterHeader: call.count - fromInteger(headerBytes)
   };

typedef struct {
   Bool isOpen;            // stopped, and neither locked nor wiping
   Bool locked;
   Bool mayEnter;          // at the entry that the access would write
   Bool rangeIsFixed;
   Maybe#(Window) window;  // while its call is the host's to serve
   Bool resident;
} Situation deriving (Bits, FShow);

function Bool mayUseRegister(Situation now, BusRequest request);
   UInt#(6) register = truncate(request.address >> 2);
   Bool showsProgram = register == regPc || register == regFlags || register == regResultArithmetic
                       || register == regResultStream || register >> 4 == regScalars >> 4;
   return !request.write ? !(now.locked && showsProgram) : case (register)
      regMasking: (!now.locked);
      regEntry: now.mayEnter;
      regKeys, regLock: now.isOpen;
      regRangeFirst, regRangeLast: (!now.locked && !now.rangeIsFixed);
      default: True;
   endcase;
endfunction

// A resident job's window goes one way. A length that the host writes into it cannot pass its end,
// or the program would take what lies beyond for its input.
function Bool suitsErrand(Window window, BusRequest request);
   ByteAddress position = truncate(request.address);
   Bool isLength = window.hasHeader && position >> 2 == window.first >> 2;
   Bool fits = request.mask == '1 && request.data[31:15] == 0
               && unpack(request.data[14:0]) <= window.roomAfterHeader;
   return inData(request.address) && request.write != window.delivers && (fits || !isLength);
endfunction

function Bit#(4) allowedBytes(Situation now, BusRequest request);
   let address = request.address;
   let window = validValue(now.window);
   Bool windowIsOpen = isValid(now.window) && (!now.resident || suitsErrand(window, request));

   function Bool inWindow(Space space, ByteAddress position) =
      windowIsOpen && window.space == space && window.first <= position
      && extend(position) < window.beyond;

   // Only data memory can write a byte alone.
   Bit#(4) asked = request.write ? request.mask : '1;
   Bool wholeCoefficient = asked[2:0] == '1;

   function Bool reaches(Integer i) =
      (inRegisters(address) && mayUseRegister(now, request))
      || (inProgram(address) && now.isOpen && asked == '1)
      || (inTwiddles(address) && now.isOpen && wholeCoefficient)
      || (inData(address)
          && (now.isOpen || inWindow(SpaceData, truncate(address) & ~3 | fromInteger(i))))
      || (inPoly(address) && wholeCoefficient
          && (now.isOpen || inWindow(SpacePoly, extend(UInt#(13)'(truncate(address >> 2))))));

   return asked & pack(Vector#(4, Bool)'(genWith(reaches)));
endfunction

endpackage
