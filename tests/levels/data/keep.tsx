<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="keep" tilewidth="8" tileheight="8" tilecount="16" columns="8">
 <image source="keep.png" width="64" height="16"/>
 <tile id="1" type="ladder"/>
</tileset>
