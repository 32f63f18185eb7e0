<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="summit-things" tilewidth="160" tileheight="112" tilecount="22" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image source="../terrain/snow_slope_up.svg" width="32" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="32">
    <polygon points="0,0 32,-32 32,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <image source="../terrain/snow_slope_down.svg" width="32" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 32,32 0,32"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <image source="../terrain/snow_under_up.svg" width="32" height="32"/>
 </tile>
 <tile id="3">
  <image source="../terrain/snow_under_down.svg" width="32" height="32"/>
 </tile>
 <tile id="4">
  <image source="../terrain/snow_back.svg" width="32" height="32"/>
 </tile>
 <tile id="5" type="ladder">
  <image source="../things/ladder.svg" width="32" height="32"/>
 </tile>
 <tile id="6" type="one-way">
  <image source="../things/one_way.svg" width="32" height="32"/>
 </tile>
 <tile id="7" type="spikes">
  <image source="../things/spikes_up.svg" width="32" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="4" y="20" width="24" height="12"/>
  </objectgroup>
 </tile>
 <tile id="8" type="coin">
  <image source="../things/coin_1.svg" width="24" height="24"/>
 </tile>
 <tile id="9" type="emblem">
  <image source="../things/emblem.svg" width="32" height="32"/>
 </tile>
 <tile id="10" type="checkpoint">
  <image source="../things/checkpoint_off.svg" width="32" height="64"/>
 </tile>
 <tile id="11" type="goal">
  <image source="../things/goal_1.svg" width="32" height="64"/>
 </tile>
 <tile id="12" type="player">
  <image source="../heroes/summit/stand.svg" width="24" height="32"/>
 </tile>
 <tile id="13" type="ferry">
  <image source="../things/mover.svg" width="64" height="32"/>
 </tile>
 <tile id="14" type="ferry">
  <image source="../things/lift.svg" width="64" height="64"/>
 </tile>
 <tile id="15">
  <image source="../scenery/pine.svg" width="64" height="112"/>
 </tile>
 <tile id="16">
  <image source="../scenery/rock.svg" width="32" height="20"/>
 </tile>
 <tile id="17">
  <image source="../scenery/crystal.svg" width="32" height="32"/>
 </tile>
 <tile id="18">
  <image source="../things/sign.svg" width="32" height="32"/>
 </tile>
 <tile id="19">
  <image source="../scenery/cloud_1.svg" width="160" height="72"/>
 </tile>
 <tile id="20">
  <image source="../scenery/cloud_2.svg" width="160" height="64"/>
 </tile>
 <tile id="21">
  <image source="../scenery/cloud_3.svg" width="160" height="56"/>
 </tile>
</tileset>
